// The peer's side of the net rows: the same units as in shared/walkers.h. It prints what a side does.
import { Decoder, Encoder, schema, StateView, t } from '@colyseus/schema';
import assert from 'node:assert';

const UNITS = 10000;
const TICKS = 16; // in a pass
const SIDE = 655;
const STEP = 5 / 30;
const TURN = 0.05;
const HEADINGS = 65536 / (2 * Math.PI);

const ROWS = {
  net_encode: { every: 10, clients: 1, seen: UNITS, passes: 40 },
  net_views: { every: 1, clients: 64, seen: 1000, passes: 4 },
  net_bytes: { every: 10, clients: 1, seen: UNITS, passes: 6 },
};
const key = process.argv[2];
const { every, clients, seen, passes } = ROWS[key];
const hasViews = seen < UNITS;

// Plain 16-bit fields are its smallest and quickest form for these steps.
const Unit = schema(
  { x: t.uint16(), z: t.uint16(), heading: t.uint16(), health: t.uint16(), name: t.string() },
  'Unit',
);
const State = schema({ units: hasViews ? t.map(Unit).view() : t.map(Unit) }, 'State');

let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;

const walkers = Array.from({ length: UNITS }, () => ({
  x: random() * SIDE,
  z: random() * SIDE,
  angle: random() * 2 * Math.PI,
  health: 100,
}));

function walk(walker, mover, tick) {
  walker.angle += (2 * random() - 1) * TURN;
  const x = walker.x + STEP * Math.cos(walker.angle);
  const z = walker.z + STEP * Math.sin(walker.angle);
  if (Math.min(x, z) < 0 || Math.max(x, z) > SIDE) walker.angle += Math.PI;
  else [walker.x, walker.z] = [x, z];
  if ((mover + (tick % (TICKS / 2))) % 100 === 0) walker.health = 90 - tick;
}

function show(unit, walker) {
  unit.x = Math.round(walker.x * 100);
  unit.z = Math.round(walker.z * 100);
  unit.heading = Math.round(walker.angle * HEADINGS) & 0xffff;
  unit.health = walker.health;
}

Encoder.BUFFER_SIZE = 1 << 22;
const state = new State();
const encoder = new Encoder(state);
const units = walkers.map((walker, index) => {
  const unit = new Unit();
  unit.name = `unit ${index}`;
  show(unit, walker);
  state.units.set(String(index), unit);
  return unit;
});
const views = Array.from({ length: hasViews ? clients : 0 }, (_, client) => {
  const view = new StateView();
  const first = Math.floor((client * UNITS) / clients);
  for (let i = 0; i < seen; i++) view.add(units[(first + i) % UNITS]);
  return view;
});

/** Encodes for every client, and gives the first one's bytes. */
function encode() {
  const at = { offset: 0 };
  const shared = encoder.encode(at);
  const sharedEnd = at.offset;
  const packets = hasViews ? views.map((view) => encoder.encodeView(view, sharedEnd, at)) : [shared];
  encoder.discardChanges();
  return packets[0];
}

const decoder = new Decoder(new State());
decoder.decode(encode());

let best = Infinity;
let bytes = 0;
for (let pass = 0; pass < passes; pass++) {
  let elapsed = 0n;
  bytes = 0;
  for (let tick = 0; tick < TICKS; tick++) {
    for (let i = 0; i < UNITS; i += every) walk(walkers[i], i / every, tick);
    const start = process.hrtime.bigint();
    for (let i = 0; i < UNITS; i += every) show(units[i], walkers[i]);
    const packet = encode();
    elapsed += process.hrtime.bigint() - start;
    bytes += packet.length;
    decoder.decode(packet);
  }
  best = Math.min(best, Number(elapsed) / TICKS);
}

let checksum = 0;
decoder.state.units.forEach((unit, index) => {
  assert.deepStrictEqual(unit.toJSON(), units[index].toJSON());
  checksum += unit.health + unit.name.length;
});
const result = key === 'net_bytes' ? `${(bytes / TICKS / UNITS) * every} bytes` : `${best} ns`;
console.log(result, checksum.toString(16));
