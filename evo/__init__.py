"""Evolve Gomoku agents, then play them against bots, engines and people.

`__init__.pyi` lists the public interface. Each name is imported when it is first used, which keeps
the commands quick to start.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
