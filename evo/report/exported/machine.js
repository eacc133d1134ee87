// The compiled kernels of machine.py: on the page as the referee, and in a worker as the players.

/** It names nothing else in this file, since a worker gets its source alone. */
export class Machine {
  /** `plan` is from page.py. `memory` holds those of the record's blocks that are not all zero. */
  static async start({ plan, code, memory: blocks }) {
    const memory = new WebAssembly.Memory({ initial: Math.ceil(plan.end / 2 ** 16) });
    const env = {
      __linear_memory: memory,
      __stack_pointer: new WebAssembly.Global({ value: "i32", mutable: true }, plan.start),
      __indirect_function_table: new WebAssembly.Table({ element: "anyfunc", initial: 1 }),
      seconds: () => performance.now() / 1000,
    };
    const { instance } = await WebAssembly.instantiate(code, { env });
    const record = new Uint8Array(memory.buffer, plan.start);
    const size = blocks.length / plan.blocks.length;
    plan.blocks.forEach((at, n) => record.set(blocks.subarray(n * size, (n + 1) * size), at));
    return new Machine(plan, instance.exports, memory.buffer);
  }

  constructor(plan, kernels, buffer) {
    this.points = plan.points;
    this.names = new Map(Object.entries(plan.points).map(([name, point]) => [BigInt(point), name]));
    this.field = (name) => new BigInt64Array(buffer, plan.start + plan.offsets[name]);
    this.call = (name) => {
      if (kernels[name](plan.start) > 0) throw new Error(`the kernel ${name} failed`);
    };
  }

  number(name) {
    return Number(this.field(name)[0]);
  }

  list(name) {
    const points = this.field(name).subarray(1, 1 + this.number(name));
    return Array.from(points, (point) => this.names.get(point));
  }

  judge(moves) {
    this.field("moves").set([moves.length, ...moves.map((name) => this.points[name])].map(BigInt));
    this.call("judge");
    const verdict = this.number("verdict");
    return { moves, verdict, forbidden: this.list("forbidden"), line: this.list("line") };
  }

  /** A `player` has the TG bot's `level`, or else the limits of the agent's search. */
  choose(moves, player) {
    this.judge(moves);
    for (const [name, amount] of Object.entries(player)) this.field(name)[0] = BigInt(amount);
    this.call(player.level ? "ask_bot" : "think");
    const figures = player.level ? [] : ["score", "depth", "nodes"];
    const answer = Object.fromEntries(figures.map((name) => [name, this.number(name)]));
    return { move: this.names.get(this.field("move")[0]), ...answer };
  }
}

/** The worker's whole program. Its first message is what a machine starts from. */
function serve() {
  let started;
  onmessage = async ({ data, ports: [port] }) => {
    try {
      started ??= Machine.start(data).then((machine) => (machine.call("fold_network"), machine));
      const machine = await started;
      port.postMessage(data.moves ? machine.choose(data.moves, data.player) : {});
    } catch (error) {
      port.postMessage({ error: error.message });
    }
  };
}

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Gives a `referee`, which answers at once, and `choose`, which thinks while the page goes on. */
export async function start(packed) {
  const [code, memory] = await Promise.all([packed.code, packed.memory].map(unpacked));
  const makings = { plan: packed.plan, code, memory };
  const source = new Blob([`${Machine}; (${serve})()`], { type: "text/javascript" });
  const worker = new Worker(URL.createObjectURL(source));
  const ask = (question) =>
    new Promise((resolve, reject) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = ({ data }) => (data.error ? reject(new Error(data.error)) : resolve(data));
      worker.onerror = () => reject(new Error("its worker could not run"));
      worker.postMessage(question, [port2]);
    });
  const [referee] = await Promise.all([Machine.start(makings), ask(makings)]);
  return { referee, choose: (moves, player) => ask({ moves, player }) };
}
