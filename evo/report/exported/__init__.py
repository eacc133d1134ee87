"""One page that plays an agent in any browser, with the kernels as WebAssembly."""
