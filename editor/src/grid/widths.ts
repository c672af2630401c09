// Each column is as wide as its heading, and as its longest text if that is not very long.
import { titleCase } from '../common/looks';
import type { Grid } from '../server/declared';
import { cellText } from './cells';
import { NAME_HEADING } from './clipboard';

const LEAST_WIDTH = 100;
const WIDEST_VALUE = 320;
/** For the padding, and for the arrow of a sorted column. */
const SPARE_WIDTH = 34;

const longest = (texts: string[]) =>
  texts.reduce((found, text) => (text.length > found.length ? text : found), '');

export function columnWidths({ columns, rows }: Grid) {
  const ruler = document.createElement('canvas').getContext('2d');
  const { fontSize, fontFamily } = getComputedStyle(document.body);
  if (ruler) ruler.font = `bold ${fontSize} ${fontFamily}`;
  const measure = (text: string) => Math.ceil(ruler?.measureText(text).width ?? 0) + SPARE_WIDTH;
  const widthOf = (heading: string, texts: string[]) =>
    Math.max(LEAST_WIDTH, measure(heading), Math.min(WIDEST_VALUE, measure(longest(texts))));
  return [
    widthOf(
      NAME_HEADING,
      rows.map((row) => row.class),
    ),
    ...columns.map(({ name, type }, index) =>
      widthOf(
        titleCase(name),
        rows.map((row) => row.unknown?.[name] ?? cellText(type, row.values?.[index] ?? '')),
      ),
    ),
  ];
}
