// A tile layer's cells. The server lists its chunks with hashes, and only new ones are fetched.
import { Box2, Vector2 } from 'three';
import { query } from '../../server/connection';
import { latestOnly } from '../../server/latest';
import type { Address, Where } from '../../server/types';
import { inRuns, numbersOf } from '../matrices';

export const CHUNK_SIDE = 32;
const CHUNKS_AT_ONCE = 256;

interface Chunk {
  x: number;
  y: number;
  hash: number;
  tiles?: Uint32Array;
}

export class Cells {
  private chunks = new Map<string, Chunk>();
  private listing?: string;
  private readonly inTurn = latestOnly();
  /** Around the tiles that have arrived. */
  readonly area = new Box2();
  isLoading = false;

  constructor(private readonly onChange: () => void) {}

  get chunkCount() {
    return this.chunks.size;
  }

  follow(where: Where, address: Address, listing = '') {
    if (listing === this.listing) return;
    this.listing = listing;
    this.isLoading = true;
    // After a failure, the next change tries again.
    this.inTurn(() => this.fetch(where, address, listing))
      .catch(() => (this.listing = undefined))
      .finally(() => {
        this.isLoading = this.listing !== listing && this.listing !== undefined;
        this.onChange();
      });
  }

  at({ x, y }: Vector2) {
    const chunk = this.chunks.get(`${Math.floor(x / CHUNK_SIDE)} ${Math.floor(y / CHUNK_SIDE)}`);
    return chunk?.tiles?.[(y & (CHUNK_SIDE - 1)) * CHUNK_SIDE + (x & (CHUNK_SIDE - 1))] ?? 0;
  }

  /** Visits each tile of the chunks that start within the box. */
  each(within: Box2 | undefined, visit: (x: number, y: number, tile: number) => void) {
    for (const { x, y, tiles } of this.chunks.values()) {
      const [left, top] = [x * CHUNK_SIDE, y * CHUNK_SIDE];
      if (!tiles || (within && !within.containsPoint(new Vector2(left, top)))) continue;
      for (let at = 0; at < tiles.length; at++) {
        const tile = tiles[at];
        if (tile) visit(left + (at % CHUNK_SIDE), top + Math.floor(at / CHUNK_SIDE), tile);
      }
    }
  }

  private async fetch(where: Where, address: Address, listing: string) {
    const chunks = new Map<string, Chunk>();
    for (const [x = 0, y = 0, hash = 0] of inRuns(numbersOf(listing), 3)) {
      const known = this.chunks.get(`${x} ${y}`);
      chunks.set(`${x} ${y}`, known?.hash === hash ? known : { x, y, hash });
    }
    const missing = [...chunks.values()].filter(({ tiles }) => !tiles);
    while (missing.length) {
      const asked = missing.splice(0, CHUNKS_AT_ONCE);
      const answer = await query('view.cells', {
        ...where,
        address,
        chunks: asked.map(({ x, y }) => [x, y]),
      });
      asked.forEach(
        (chunk, index) => (chunk.tiles = new Uint32Array(numbersOf(answer.chunks[index]))),
      );
    }
    this.chunks = chunks;
    const cell = new Vector2();
    this.area.makeEmpty();
    this.each(undefined, (x, y) => this.area.expandByPoint(cell.set(x, y)));
  }
}
