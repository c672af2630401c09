// Loads a glTF file's meshes. The loader is handed every buffer and image, so it fetches nothing.
import * as three from 'three';
import { GLTFLoader, type GLTFParser } from 'three/addons/loaders/GLTFLoader.js';
import type { File } from '../../server/types';
import { messageOf } from '../../ui/toasts';
import { decodeImage, type Asset } from '../Assets';

export type Primitive = (three.Mesh | three.Line | three.Points) & { material: three.Material };

export interface Model {
  meshes: Primitive[][];
  inverseBinds: three.Matrix4[][];
}

interface Json {
  buffers?: { uri?: string }[];
  images?: { uri?: string; bufferView?: number }[];
  meshes?: unknown[];
  skins?: { inverseBindMatrices?: number }[];
  extensionsUsed?: string[];
  extensionsRequired?: string[];
}

const GLB_MAGIC = 0x46546c67;
const GLB_JSON_START = 20;
const CHUNK_HEADER = 8;
/** Their decoders are not part of the page. */
const COMPRESSIONS = /draco|meshopt|basisu/;
/** The viewport has no surroundings to reflect, so a true metal would be black. */
const GREATEST_METALNESS = 0.4;

function unpack(bytes: ArrayBuffer) {
  const view = new DataView(bytes);
  const isBinary = bytes.byteLength >= GLB_JSON_START && view.getUint32(0, true) === GLB_MAGIC;
  const end = isBinary ? GLB_JSON_START + view.getUint32(12, true) : bytes.byteLength;
  const text = new TextDecoder().decode(bytes.slice(isBinary ? GLB_JSON_START : 0, end));
  return { json: JSON.parse(text) as Json, body: bytes.slice(end + CHUNK_HEADER) };
}

/** A URI may hold a percent sign that was never encoded. */
function decoded(uri: string) {
  try {
    return decodeURIComponent(uri);
  } catch {
    return uri;
  }
}

async function readUri(asset: Asset, model: File, uri: string) {
  const data = /^data:[^,]*;base64,/i.exec(uri);
  if (data) {
    const text = atob(uri.slice(data[0].length));
    return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index)).buffer;
  }
  if (/^([a-z][a-z\d+.-]*:|[/\\]{2})/i.test(uri))
    throw new Error(`${uri.slice(0, 200)} is outside the project`);
  const path = decoded(uri).replaceAll('\\', '/');
  return asset.read(path.startsWith('/') ? path : model.replace(/[^/]*$/, '') + path);
}

function supply(parser: GLTFParser, asset: Asset, path: File, json: Json, body: ArrayBuffer) {
  parser.loadBuffer = async (index) => {
    const uri = json.buffers?.[index]?.uri;
    return uri === undefined ? body : readUri(asset, path, uri);
  };
  const images = new Map<number, Promise<ImageBitmap>>();
  async function loadImage(index: number) {
    const { uri, bufferView = -1 } = json.images?.[index] ?? {};
    const bytes = uri ? readUri(asset, path, uri) : parser.loadBufferView(bufferView);
    return decodeImage(`Image ${index} of ${path}`, await bytes);
  }
  parser.loadImageSource = async (index) => {
    const image = images.get(index) ?? loadImage(index);
    images.set(index, image);
    try {
      return Object.assign(new three.Texture(await image), { needsUpdate: true });
    } catch (error) {
      asset.problems.add(`${messageOf(error)}, so ${path} is drawn without that texture`);
      throw error;
    }
  };
  return { name: 'supplied files' };
}

function primitivesOf(mesh: three.Object3D) {
  const primitives = (mesh instanceof three.Group ? mesh.children : [mesh]) as Primitive[];
  for (const { geometry, material } of primitives) {
    geometry.morphAttributes = {};
    if (material instanceof three.MeshStandardMaterial)
      material.metalness = Math.min(material.metalness, GREATEST_METALNESS);
  }
  return primitives;
}

async function inverseBindsOf(parser: GLTFParser, accessor?: number) {
  if (accessor === undefined) return [];
  const { array, count } = await parser.loadAccessor(accessor);
  return Array.from({ length: count }, (_, at) => new three.Matrix4().fromArray(array, 16 * at));
}

function free({ meshes }: Model) {
  for (const { geometry, material } of meshes.flat()) {
    for (const value of Object.values(material))
      if (value instanceof three.Texture) value.dispose();
    geometry.dispose();
    material.dispose();
  }
}

async function parse(asset: Asset, path: File, bytes: ArrayBuffer): Promise<Model> {
  const { json, body } = unpack(bytes);
  const compression = json.extensionsRequired?.find((name) => COMPRESSIONS.test(name));
  if (compression && !compression.includes('basisu'))
    throw new Error(`it needs ${compression}, which the editor cannot decode`);
  // An optional compression comes with plain data too. The prefab has the scene's nodes.
  const plain = JSON.stringify(
    { ...json, scenes: [], animations: [], cameras: [], extensionsRequired: [] },
    (key, value: unknown) =>
      COMPRESSIONS.test(key)
        ? undefined
        : key === 'extensionsUsed'
          ? json.extensionsUsed?.filter((name) => !COMPRESSIONS.test(name))
          : value,
  );
  if (compression) asset.problems.add(`${path} is drawn without its ${compression} textures`);
  const loader = new GLTFLoader().register((parser) => supply(parser, asset, path, json, body));
  const { parser } = await loader.parseAsync(plain, '');
  const meshes = (json.meshes ?? []).map(async (_, at) => primitivesOf(await parser.loadMesh(at)));
  const binds = (json.skins ?? []).map((skin) => inverseBindsOf(parser, skin.inverseBindMatrices));
  const [all, inverseBinds] = await Promise.all([Promise.all(meshes), Promise.all(binds)]);
  return { meshes: all, inverseBinds };
}

export async function loadModel(asset: Asset<Model>, path: File) {
  const bytes = await asset.read(path).catch((error: unknown) => {
    throw new Error(`${messageOf(error)}, so its meshes are drawn as boxes`);
  });
  const model = await parse(asset, path, bytes).catch((error: unknown) => {
    throw new Error(`The meshes of ${path} are drawn as boxes: ${messageOf(error)}`);
  });
  asset.free = () => free(model);
  return model;
}
