// What the running world's systems hold, and what they have to say of one object.
import { useQuery } from '../server/queries';
import { useIsPlaying } from '../state/session';
import { Hint } from '../ui/controls';

export function Explanations({ text }: { text: string | undefined }) {
  return text ? <p className="explanations">{text.trimEnd()}</p> : null;
}

export function Systems() {
  const { data } = useQuery('play.systems', useIsPlaying() ? {} : null);
  if (!data) return <Hint>Play to see the state of the game’s systems.</Hint>;
  if (!data.systems.length && !data.objects.length) {
    return <Hint>No system has anything to show.</Hint>;
  }
  return (
    <div className="scroll">
      {data.systems.flatMap(({ name, state }) =>
        Object.entries(state).map(([member, value]) => (
          <div key={`${name} ${member}`} className="row init-state">
            <span className="grow">{name}</span>
            <span className="grow">{member}</span>
            <span>{typeof value === 'string' ? value : JSON.stringify(value)}</span>
          </div>
        )),
      )}
      {data.objects.map(({ address, name, explanations }) => (
        <div key={address}>
          <div className="row">{name || address}</div>
          <Explanations text={explanations} />
        </div>
      ))}
    </div>
  );
}
