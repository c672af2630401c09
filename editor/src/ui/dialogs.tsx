// Dialogs: a form that stays open while the server refuses it, and a question with buttons.
import { useState, type ReactNode } from 'react';
import { Modal } from './Modal';
import { showOverlay } from './overlays';
import { messageOf } from './toasts';

interface FormProps {
  title: string;
  action: string;
  onSubmit: () => Promise<unknown>;
  onClose: () => void;
  children: ReactNode;
}

let submission = Promise.resolve(false);

/** Waits for a form that was submitted and is still open. Gives whether there was one that succeeded. */
export const formAccepted = () => submission;

export function FormDialog({ title, action, onSubmit, onClose, children }: FormProps) {
  const [error, setError] = useState('');
  const [isWaiting, setWaiting] = useState(false);
  async function submit() {
    try {
      await onSubmit();
    } catch (reason) {
      setError(messageOf(reason));
      setWaiting(false);
      return false;
    }
    onClose();
    return true;
  }
  return (
    <Modal label={title} onClose={onClose}>
      <form
        onChange={() => setError('')}
        onSubmit={(event) => {
          event.preventDefault();
          if (isWaiting) return;
          setWaiting(true);
          submission = submit().finally(() => (submission = Promise.resolve(false)));
        }}
      >
        <h3>{title}</h3>
        {children}
        {error && (
          <p role="alert" className="error">
            {error}
          </p>
        )}
        <footer>
          <button type="button" className="button" onClick={() => onClose()}>
            Cancel
          </button>
          <button className="button primary">{action}</button>
        </footer>
      </form>
    </Modal>
  );
}

interface InputProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function FormInput({ label, value, onChange }: InputProps) {
  return (
    <label className="form-row">
      <span>{label}</span>
      <input
        className="field"
        spellCheck={false}
        value={value}
        onFocus={(event) => event.target.select()}
        onChange={(event) => onChange(event.target.value)}
      />
    </label>
  );
}

interface NameRequest {
  title: string;
  action: string;
  /** Of the field, if not "Name". */
  label?: string;
  /** What the field starts with. */
  name?: string;
  submit: (name: string) => unknown;
}

function NameDialog({ submit, label = 'Name', ...form }: NameRequest & { onClose: () => void }) {
  const [name, setName] = useState(form.name ?? '');
  return (
    <FormDialog {...form} onSubmit={() => Promise.resolve(submit(name.trim()))}>
      <FormInput label={label} value={name} onChange={setName} />
    </FormDialog>
  );
}

export function askName(request: NameRequest) {
  return showOverlay((close) => <NameDialog {...request} onClose={close} />);
}

/** Cancel has the focus, so that a stray Enter loses nothing. */
export function ask<T extends string>(title: string, text: string, answers: T[]) {
  return showOverlay<T>((close) => (
    <Modal label={title} onClose={() => close()}>
      <div>
        <h3>{title}</h3>
        <p>{text}</p>
        <footer>
          <button className="button" onClick={() => close()}>
            Cancel
          </button>
          {answers.map((answer) => (
            <button className="button" key={answer} onClick={() => close(answer)}>
              {answer}
            </button>
          ))}
        </footer>
      </div>
    </Modal>
  ));
}
