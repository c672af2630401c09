// Editors for vectors, and for rotations, which are stored as quaternions and shown in degrees.
import { useState } from 'react';
import { Euler } from 'three/src/math/Euler.js';
import { degToRad, radToDeg } from 'three/src/math/MathUtils.js';
import { Quaternion } from 'three/src/math/Quaternion.js';
import type { PartEdit } from '../server/types';
import { NumberField } from '../ui/fields';
import { toast } from '../ui/toasts';
import { useLengthStep, USUAL_STEP } from '../viewport/framing';
import { mixedPart } from './mixed';
import type { EditorProps } from './ValueEditor';

// Yaw comes first, so that turning on the spot changes one angle.
const ORDER = 'YXZ';
const LENGTHS = /^(Position|Offset|Half extents|Points)\b/i;

type Props = Pick<EditorProps<string>, 'label' | 'value' | 'mixed' | 'isShared' | 'onChange'>;

export function VectorEditor(props: Props & { step?: number }) {
  const { label, value, mixed, onChange } = props;
  const lengthStep = useLengthStep();
  const step = props.step ?? (LENGTHS.test(label) ? lengthStep : USUAL_STEP);
  const parts = value.trim().split(/\s+/);
  function change(axis: number, text: string, isShift?: boolean) {
    if (isShift) return onChange(value, { change: 'shift', axis, value: text });
    const alone = parts.map((_, index) => (index === axis ? text : '0')).join(' ');
    return onChange(parts.with(axis, text).join(' '), { axis, value: alone });
  }
  return (
    <span className="inline">
      {parts.map((part, index) => (
        <NumberField
          key={index}
          label={`${label} ${'XYZW'.charAt(index)}`}
          axis={'XYZW'.charAt(index)}
          value={part}
          step={step}
          mixed={mixedPart(mixed, index) !== undefined}
          onCommit={(text, isShift) => change(index, text, isShift)}
        />
      ))}
    </span>
  );
}

const numbers = (text: string) => text.split(' ').map(parseNumber);
const parseNumber = (text: string) => (text ? Number(text) : NaN);
const rounded = (parts: number[], digits: number) =>
  parts.map((part) => Number(part.toFixed(digits))).join(' ');

function fromDegrees(degrees: string) {
  const [x, y, z] = numbers(degrees).map(degToRad);
  return new Quaternion().setFromEuler(new Euler(x, y, z, ORDER));
}

export function RotationEditor({ label, value, mixed, isShared, onChange }: Props) {
  // Several sets of angles give one rotation: keep the one that was typed.
  const [typed, setTyped] = useState<string>();
  const rotation = new Quaternion().fromArray(numbers(value)).normalize();
  const { x, y, z } = new Euler().setFromQuaternion(rotation, ORDER);
  const keepsTyped =
    !isShared && typed !== undefined && fromDegrees(typed).angleTo(rotation) < 1e-5;
  function change(degrees: string, { axis = 0, ...edit }: PartEdit = {}) {
    if (edit.change === 'shift') return onChange(value, { ...edit, angle: axis });
    const angles = numbers(degrees);
    if (angles.length !== 3 || !angles.every(Number.isFinite)) {
      toast('An angle is a number of degrees, such as 90 or -22.5.');
      return;
    }
    setTyped(degrees);
    const part = isShared ? { angle: axis, value: String(angles[axis]) } : undefined;
    return onChange(rounded(fromDegrees(degrees).toArray(), 8), part);
  }
  const shown = keepsTyped ? typed : rounded([x, y, z].map(radToDeg), 3);
  return <VectorEditor label={label} value={shown} mixed={mixed} step={1} onChange={change} />;
}
