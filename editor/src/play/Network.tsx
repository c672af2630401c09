// Play with clients: the simulated link, and which of the worlds is shown.
import { CircleCheck, Hourglass } from 'lucide-react';
import { create } from 'zustand';
import { call } from '../server/connection';
import type { PlayedWorld } from '../server/types';
import { useSession } from '../state/session';
import { Hint } from '../ui/controls';
import { ChoiceField, NumberField } from '../ui/fields';
import type { Point } from '../ui/Modal';
import { among, pick } from '../ui/picker';

const SETTINGS = [
  { key: 'clients', label: 'Clients', most: 8, step: 0.05 },
  { key: 'loss', label: 'Loss %', most: 100, step: 1 },
  { key: 'latency', label: 'Delay ms', most: 2000, step: 1 },
] as const;

const useSettings = create(() => ({ clients: 0, loss: 0, latency: 0 }));

/** As play.start and play.link take them. */
export function networkSettings() {
  const settings = useSettings.getState();
  return { ...settings, loss: settings.loss / 100 };
}

export const useClientCount = () => useSettings(({ clients }) => clients);

async function change({ key, most }: (typeof SETTINGS)[number], text: string) {
  const number = Math.round(Number(text));
  if (Number.isNaN(number)) return;
  useSettings.setState({ [key]: Math.min(Math.max(number, 0), most) });
  const { loss, latency } = networkSettings();
  if (useSession.getState().play.worlds) await call('play.link', { loss, latency });
}

const show = (world: number) => call('play.show', { world });

function WorldRow({ world, index }: { world: PlayedWorld; index: number }) {
  const { name, shown, objects, round_trip, bytes_sent, waits_for } = world;
  return (
    <button className="row played-world" aria-pressed={shown} onClick={() => void show(index)}>
      <span>{name}</span>
      <span className="detail">
        {objects} replicated · {Math.round(round_trip)} ms round trip ·{' '}
        {(bytes_sent / 1000).toFixed(1)} kB sent
      </span>
      <span className="feature">
        {waits_for ? <Hourglass className="warning" /> : <CircleCheck className="good" />}
        <span className={waits_for ? 'warning' : undefined}>
          {waits_for ?? (index ? 'Its pawn is ready' : 'Hosting')}
        </span>
      </span>
    </button>
  );
}

export function Network() {
  const settings = useSettings();
  const worlds = useSession(({ play }) => play.worlds);
  return (
    <div className="scroll">
      <div className="link-settings">
        {SETTINGS.map((setting) => (
          <label key={setting.key}>
            {setting.label}
            <NumberField
              label={setting.label}
              value={String(settings[setting.key])}
              step={setting.step}
              onCommit={(text) => change(setting, text)}
            />
          </label>
        ))}
      </div>
      {worlds?.map((world, index) => <WorldRow key={index} world={world} index={index} />) ?? (
        <Hint>
          With clients, the next Play hosts a server, and they join it over a simulated link.
        </Hint>
      )}
    </div>
  );
}

/** For the toolbar: whose world the viewport, the outliner and the keys belong to. */
export function WorldChoice() {
  const worlds = useSession(({ play }) => play.worlds);
  if (!worlds) return null;
  const options = worlds.map(({ name, shown }, index) => ({
    value: String(index),
    label: name,
    current: shown,
  }));
  async function open(at: Point) {
    const chosen = await pick(at, 'Show the world of', among(options));
    if (chosen !== undefined) await show(Number(chosen));
  }
  const text = options.find(({ current }) => current)?.label ?? '';
  return <ChoiceField label="Shown world" text={text} onOpen={open} />;
}
