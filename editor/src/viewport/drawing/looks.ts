// Draws an actor's look, part by part.
import * as three from 'three';
import type { Part, PartOf, Shape } from '../../server/view';
import type { Actor } from '../Actors';
import { inRuns, matrixOfBox, numbersOf, toMatrix } from '../matrices';
import { drawBackground, drawImageLayer, drawObject } from '../tiled/parts';
import * as brushes from './brushes';
import { ORDER, SELECTED, type Color } from './brushes';
import { drawImage } from './images';
import { drawBones, drawMesh } from './models';
import { drawShape } from './shapes';
import { PICK, type Sketch } from './Sketch';

const isShape = (part: Part): part is Shape => 'offset' in part && part.kind !== 'tileset';

export const colorOf = ({ isSelected, active }: Actor) =>
  isSelected ? SELECTED : active ? brushes.ACTIVE : brushes.DISABLED;

function drawFigure(sketch: Sketch, figure: PartOf<'figure'>) {
  const { form, text } = figure;
  const [red = 0, green = 0, blue = 0, alpha = 1] = numbersOf(figure.color);
  const color: Color = [red, green, blue, alpha];
  const matrix = toMatrix(figure.matrix);
  const order = ORDER.figures + figure.layer;
  if (form === 'line') {
    const points = inRuns(numbersOf(figure.points), 3).map((point) => new three.Vector3(...point));
    sketch.addLine(
      points.map((point) => point.applyMatrix4(matrix)),
      color,
    );
  } else if (form === 'text') {
    sketch.addLabel(new three.Vector3().applyMatrix4(matrix), text, color);
  } else if (form === 'image') {
    const tint = red + green + blue ? color : brushes.faded(brushes.WHITE, alpha);
    if (text)
      drawImage(sketch, { source: text, crop: figure.crop }, () => [matrix], {
        order,
        color: tint,
      });
  } else if (form === 'box' || form === 'sphere' || form === 'cylinder') {
    const brush = (alpha < 1 ? brushes.GLASS : brushes.SOLIDS)[form];
    sketch.add(matrix, { brush, order: alpha < 1 ? ORDER.shapes : ORDER.solids, color });
  } else {
    const area = brushes.areaOfForm(form);
    // A glow is light that falls on other things, and a click is meant for those.
    const pick = form === 'glow' ? PICK.shape : PICK.look;
    sketch.add(matrix, { brush: brushes.FIGURES, order, color, area, pick });
  }
}

function drawPart(sketch: Sketch, part: Part) {
  if (part.kind === 'figure') drawFigure(sketch, part);
  else if (part.kind === 'mesh') drawMesh(sketch, part);
  else if (part.kind === 'skin') drawBones(sketch, part);
  else if (part.kind === 'map') drawBackground(sketch, part);
  else if (part.kind === 'picture') drawImageLayer(sketch, part);
  else if (part.kind === 'object') drawObject(sketch, part);
  else if (part.kind === 'cells') sketch.sources.maps.drawCells(sketch, part);
}

/** As in a game, a disabled actor has no look. */
export function drawActor(sketch: Sketch, actor: Actor) {
  const { pieces, objects, bounds, sources } = sketch;
  const before = pieces.length + objects.size;
  sketch.begin(actor);
  if (actor.active) for (const part of actor.look) drawPart(sketch, part);
  actor.hasLook = !bounds.isEmpty() || pieces.length + objects.size > before;
  const isLayer = actor.look.some(({ kind }) => kind === 'layer' || kind === 'map');
  actor.middle =
    isLayer || actor.parent === null
      ? undefined
      : bounds.getCenter(new three.Vector3()).applyMatrix4(actor.world);
  if (actor.isSelected && !bounds.isEmpty())
    sketch.add(matrixOfBox(bounds), {
      brush: brushes.WIRES.box,
      order: ORDER.dots,
      color: SELECTED,
    });
  if (sources.showsShapes || actor.isSelected)
    for (const shape of actor.look.filter(isShape))
      drawShape(sketch, shape, colorOf(actor), actor.hasLook || isLayer);
}
