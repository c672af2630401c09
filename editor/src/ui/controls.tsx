// The small parts that every panel is made of.
import { ChevronDown, ChevronRight, Search, type LucideIcon } from 'lucide-react';
import { useState, type ButtonHTMLAttributes, type ReactNode } from 'react';
import type { MenuItem } from './menu';

export const classes = (...names: (string | false | null | undefined)[]) =>
  names.filter(Boolean).join(' ');

interface IconButtonProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  icon: LucideIcon;
  label: string;
  keys?: string;
}

export function IconButton({ icon: Icon, label, keys, className, ...rest }: IconButtonProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      className={classes('icon-button', className)}
      {...rest}
    >
      <Icon />
      {rest.children}
    </button>
  );
}

interface SearchProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchBox({ label, value, onChange }: SearchProps) {
  return (
    <label className="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}

/** Whether the text has every word of the search, in any case. */
export function matches(text: string, search: string) {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

interface GroupProps {
  title: string;
  tools?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, tools, children }: GroupProps) {
  return (
    <section className="panel" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

export function Section({ title, tools, children }: GroupProps) {
  const [open, setOpen] = useState(true);
  return (
    <div role="group" aria-label={title} className="section">
      <header>
        <button aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? <ChevronDown /> : <ChevronRight />}
          <span>{title}</span>
        </button>
        {tools}
      </header>
      {open && children}
    </div>
  );
}

export const Hint = ({ children }: { children: ReactNode }) => <p className="hint">{children}</p>;

interface CommandProps extends ButtonHTMLAttributes<HTMLButtonElement> {
  command: MenuItem;
}

export function CommandButton({ command, ...rest }: CommandProps) {
  const { run, ...look } = command;
  return <IconButton {...look} {...rest} onClick={() => void run()} />;
}

interface TabsProps<T> {
  tabs: { id: T; label: ReactNode }[];
  active: T;
  onChange: (id: T) => void;
}

export function Tabs<T extends string>({ tabs, active, onChange }: TabsProps<T>) {
  return (
    <div role="tablist" className="tabs">
      {tabs.map(({ id, label }) => (
        <button role="tab" key={id} aria-selected={id === active} onClick={() => onChange(id)}>
          {label}
        </button>
      ))}
    </div>
  );
}
