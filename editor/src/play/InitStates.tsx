// How far each feature of the running actors has come, and what it waits for.
import { CircleCheck, Hourglass } from 'lucide-react';
import { objectLabel } from '../common/looks';
import { useQuery } from '../server/queries';
import type { Feature } from '../server/types';
import { useIsPlaying, useSession } from '../state/session';
import { GAME_TAB, goTo } from '../state/workspace';
import { Hint } from '../ui/controls';

export function FeatureState({ feature }: { feature: Feature }) {
  return (
    <span className="feature">
      {feature.finished ? <CircleCheck className="good" /> : <Hourglass className="warning" />}
      <span className={feature.waits_for ? 'warning' : undefined}>
        {feature.waits_for ?? feature.state?.replace(/^InitState\./, '') ?? 'Not started'}
      </span>
    </span>
  );
}

export function InitStates() {
  const file = useSession(({ play }) => play.file ?? GAME_TAB);
  const { data } = useQuery('play.states', useIsPlaying() ? {} : null);
  if (!data) return <Hint>Play to see each actor’s init states, and what they wait for.</Hint>;
  if (!data.total) return <Hint>No actor has a feature with init states.</Hint>;
  const more = data.total - data.actors.length;
  return (
    <div className="scroll">
      {data.actors.flatMap((actor) =>
        actor.features.map((feature) => (
          <button
            key={`${actor.address} ${feature.name}`}
            className="row init-state"
            onClick={() => goTo({ file, address: actor.address })}
          >
            <span className="grow">
              {objectLabel(actor)} <span className="detail">{actor.class}</span>
            </span>
            <span className="grow">{feature.name}</span>
            <FeatureState feature={feature} />
          </button>
        )),
      )}
      {more > 0 && <Hint>{more} more actors. Those that wait come first.</Hint>}
    </div>
  );
}
