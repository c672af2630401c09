// A breakpoint's mark and condition, and the call stack while one holds the game.
import { useState } from 'react';
import { titleCase } from '../common/looks';
import { query } from '../server/connection';
import { edit, useQuery } from '../server/queries';
import type { Place } from '../server/types';
import { useSession } from '../state/session';
import { classes } from '../ui/controls';
import { FormDialog, FormInput } from '../ui/dialogs';
import { showOverlay } from '../ui/overlays';
import { showCall } from './stopped';

export function BreakpointMark(place: Place) {
  const condition = useQuery('play.condition', place).data?.condition;
  const label = condition ? `Breakpoint if ${condition}` : 'Breakpoint';
  return (
    <span
      role="img"
      aria-label={label}
      title={label}
      className={classes('breakpoint', !!condition && 'conditional')}
    />
  );
}

interface DialogProps {
  places: Place[];
  first: string;
  onClose: () => void;
}

function ConditionDialog({ places, first, onClose }: DialogProps) {
  const [condition, setCondition] = useState(first);
  const set = (place: Place) => edit('play.breakpoint', { ...place, enabled: true, condition });
  const submit = () => Promise.all(places.map(set));
  return (
    <FormDialog title="Stop here only if" action="Set" onSubmit={submit} onClose={onClose}>
      <FormInput label="Condition" value={condition} onChange={setCondition} />
      <p className="detail">
        Name a pin, a variable or <code>self</code>: <code>health &lt; 10 and self == boss</code>
      </p>
    </FormDialog>
  );
}

export async function editCondition(places: Place[]) {
  const [first] = places;
  if (!first) return;
  const { condition } = await query('play.condition', first);
  await showOverlay((close) => (
    <ConditionDialog places={places} first={condition ?? ''} onClose={close} />
  ));
}

export function CallStack() {
  const breakpoint = useSession(({ play }) => play.breakpoint);
  if (!breakpoint) return null;
  return (
    <section aria-label="Call stack" className="call-stack">
      <p className="detail">Call stack</p>
      {breakpoint.fault && (
        <p role="alert" className="warning">
          It stopped, since its condition cannot be worked out: {breakpoint.fault}
        </p>
      )}
      {breakpoint.stack.map((entry, depth) => (
        <button key={depth} className="row" onClick={() => showCall(entry)}>
          <span className="grow">
            {titleCase(entry.event)} <span className="detail">at {entry.node}</span>
          </span>
          <span className="whole">
            {entry.name || entry.address} <span className="detail">{entry.class}</span>
          </span>
        </button>
      ))}
    </section>
  );
}
