// The labels of the objects that references lead to. One request serves all that are shown.
import { useEffect, useState } from 'react';
import { objectLabel } from '../common/looks';
import { query } from '../server/connection';
import { latestOnly } from '../server/latest';
import { watch } from '../server/queries';
import type { Address, Named, Where } from '../server/types';

interface Batch {
  addresses: Address[];
  objects: Promise<(Named | null)[]>;
}

/** Those that are not sent yet, by their `Where` as text. */
const batches = new Map<string, Batch>();

function startBatch(place: string) {
  const addresses: Address[] = [];
  async function send() {
    batches.delete(place);
    return (await query('object.names', { ...(JSON.parse(place) as Where), addresses })).objects;
  }
  const batch = {
    addresses,
    objects: Promise.resolve()
      .then(send)
      .catch(() => []),
  };
  batches.set(place, batch);
  return batch;
}

async function fetchLabel(place: string, address: Address) {
  const batch = batches.get(place) ?? startBatch(place);
  const index = batch.addresses.push(address) - 1;
  const named = (await batch.objects)[index];
  return named ? objectLabel(named) : address;
}

export function useObjectLabel(where: Where, address: Address) {
  const [known, setKnown] = useState({ address: '', label: '' });
  const [run] = useState(latestOnly);
  const [place, live] = [JSON.stringify(where), 'live' in where];
  useEffect(() => {
    if (!address) return;
    const show = (label: string) =>
      setKnown((old) =>
        old.address === address && old.label === label ? old : { address, label },
      );
    const ask = () => run(() => fetchLabel(place, address).then(show));
    void ask();
    return watch({ live, ask });
  }, [place, live, address, run]);
  return known.address === address ? known.label : address;
}
