"""Shows Troupe's objects, references, strings and arrays in gdb. Load it with `source`.

It only reads memory, and never calls into the game, so it works on a core dump too.
"""

import gdb
import gdb.printing

SLOT_BITS, UNFIT = 9, 1 << 31  # as in troupe/object.h
PLACE_MASK = (1 << 32) - 1
MOST_FRAMES = 64

# ---- Types, which the macros make without names, so they are known by their members ----


def members(of_type):
    of_type = of_type.strip_typedefs()
    return of_type.fields() if of_type.code in (gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION) else []


def member_names(of_type):
    return [member.name for member in members(of_type)]


def is_object(of_type):
    first = members(of_type)[:1]
    return bool(first) and member_names(first[0].type) in (
        ["super", "is_a_troupe_object_"],
        ["kind_", "is_a_troupe_object_"],
    )


def is_reference(of_type):
    return member_names(of_type)[:3] == ["handle", "type_", "lineage_"]


def is_array(of_type):
    parts = [member.type.strip_typedefs().tag for member in members(of_type)]
    return member_names(of_type) == [None, "any"] and parts[1] == "TrpArray"


def pointee(value):
    of_type = value.type.strip_typedefs()
    return of_type.target().strip_typedefs() if of_type.code == gdb.TYPE_CODE_PTR else None


def pointer_to(type_name, address):
    return gdb.Value(int(address)).cast(gdb.lookup_type(type_name).pointer())


# ---- Reading the library's state ----


def class_name(cls):
    """A class starts with its kind and then its name, so this needs only the public types."""
    after_kind = pointer_to("struct TrpKind", cls) + 1
    return after_kind.cast(gdb.lookup_type("char").pointer().pointer())[0].string("utf-8", "replace")


def object_name(header):
    """As trp_name. Empty where the library was stripped of its private types."""
    try:
        world = pointer_to("struct TrpWorld", header["kind_"]["world"])
        extras = world["extras"]
        place = int(header["handle_"]) & PLACE_MASK
        has_extras = int(header["state_"]) & int(gdb.parse_and_eval("TRP_HAS_EXTRAS"))
        for index in range(int(extras["capacity"]) if has_extras else 0):
            entry = extras["entries"][index]
            if int(entry["key"]) == place:
                own = pointer_to("struct TrpExtras", entry["pointer"])
                if own["renamed"]:
                    return own["name"]["text"] if own["name"]["length"] else ""
        instance = world["instances"]["items"][int(header["instance_"])]
        return instance["baked"]["nodes"]["items"][int(header["node_"])]["name"] or ""
    except gdb.error:
        return ""


def describe(address):
    header = pointer_to("struct TrpObject", address)
    kind = header["kind_"]
    if not kind["cls"]:
        return "destroyed"
    name = object_name(header) if kind["world"] else None
    return class_name(kind["cls"]) + (" " + quoted(name) if name else "")


def quoted(text):
    return text.format_string(address=False, symbols=False)


def page_count(world):
    return int(pointer_to("struct TrpWorldHead", world)["page_ends"]["count"])


def page_of(world, index):
    """The places of a page's slots, and their addresses."""
    head = pointer_to("struct TrpWorldHead", world)
    origin, stride, end = (
        head[table]["items"][index] for table in ("page_origins", "page_strides", "page_ends")
    )
    places = range(index << SLOT_BITS, int(end))
    base, step = int(origin + stride * places.start), max(int(stride), 1)
    return places, range(base, base + step * len(places), step)


def resolve(world, handle):
    """As trp_get: the object's address, or 0."""
    place = handle & PLACE_MASK
    if place >> SLOT_BITS >= page_count(world):
        return 0
    places, addresses = page_of(world, place >> SLOT_BITS)
    if place not in places:
        return 0
    address = addresses[places.index(place)]
    return address if int(pointer_to("struct TrpObject", address)["handle_"]) == handle else 0


def holds(world, address):
    pages = (page_of(world, index)[1] for index in range(1, page_count(world)))
    return any(addresses.start <= address < addresses.stop for addresses in pages)


# ---- Finding a reference's world, which the reference itself does not know ----


def world_of(context):
    """The world of a pointer to a world or an object; 0 for anything else."""
    target = pointee(context)
    if target is None or not (target.tag == "TrpWorld" or is_object(target)):
        return 0
    world = int(pointer_to("struct TrpWorldHead", context)["kind"]["world"])
    # A variable that is not set yet may lead anywhere, but a world leads back to itself.
    return world if int(pointer_to("struct TrpWorldHead", world)["kind"]["world"]) == world else 0


def variables_in_reach():
    """Those of the selected frame, then its callers', then the globals of their files."""
    frame, file_blocks = gdb.selected_frame(), []
    for _ in range(MOST_FRAMES):
        if frame is None:
            break
        block = frame.block() if frame.function() else None
        if block:
            file_blocks += [(frame, block.static_block), (frame, block.global_block)]
        while block and not block.is_static:
            yield from ((frame, symbol) for symbol in block)
            block = block.superblock
        frame = frame.older()
    for frame, block in file_blocks:
        yield from ((frame, symbol) for symbol in block)


def worlds_in_reach():
    found = []
    for frame, symbol in variables_in_reach():
        if symbol.is_variable or symbol.is_argument:
            try:
                world = world_of(symbol.value(frame))
            except gdb.error:
                continue
            if world and world not in found:
                found.append(world)
    return found


def world_for(reference):
    """The world that holds the reference, else the only one in reach; 0 if that is unclear."""
    chosen = gdb.convenience_variable("troupe_world")
    if chosen is not None and chosen:
        return world_of(chosen)
    worlds = worlds_in_reach()
    if len(worlds) > 1 and reference.address is not None:
        worlds = [world for world in worlds if holds(world, int(reference.address))]
    return worlds[0] if len(worlds) == 1 else 0


# ---- Printers ----


class Printer:
    def __init__(self, value):
        self.value = value

    def to_string(self):
        try:
            return self.text()
        except gdb.MemoryError:
            return "<invalid>"


class ReferencePrinter(Printer):
    def text(self):
        handle = int(self.value["handle"])
        if not handle:
            return "null"
        world = world_for(self.value)
        if not world:
            return "handle %#x (set $troupe_world to see its object)" % handle
        address = resolve(world, handle & ~UNFIT)
        if not address:
            return "null (destroyed)"
        target = "%s at %#x" % (describe(address), address)
        return "null (%s lacks the interface)" % target if handle & UNFIT else target


class ClassPrinter(Printer):
    def text(self):
        return "class " + class_name(self.value["cls"]) if self.value["cls"] else "null"


class ObjectPointerPrinter(Printer):
    def text(self):
        return "%s at %#x" % (describe(self.value), int(self.value))


class ObjectPrinter(Printer):
    def text(self):
        return describe(self.value.address)

    def children(self):
        """The fields of each class from the base down, without the library's links."""
        levels = [self.value]
        while "super" in member_names(members(levels[0].type)[0].type):
            levels.insert(0, levels[0]["super"])
        shown = ("enabled_", "position_", "rotation_", "scale_", "tags_")
        for level in levels:
            is_ours = level.type.strip_typedefs().tag in ("TrpObject", "TrpActor")
            for member in members(level.type)[1:]:
                if not is_ours or member.name in shown:
                    yield member.name or "", level[member]


class StringPrinter(Printer):
    def text(self):
        length = int(self.value["length"])
        return self.value["text"].lazy_string("utf-8", length) if length else ""

    def display_hint(self):
        return "string"


class ArrayPrinter(Printer):
    def text(self):
        count = int(self.value["count"])
        return "1 item" if count == 1 else "%d items" % count

    def children(self):
        return (("[%d]" % i, self.value["items"][i]) for i in range(int(self.value["count"])))

    def display_hint(self):
        return "array"


def troupe(value):
    target = pointee(value)
    if target is not None:
        is_readable = is_object(target) and not value.is_optimized_out and value
        return ObjectPointerPrinter(value) if is_readable else None
    if is_object(value.type):
        return ObjectPrinter(value) if value.address is not None else None
    if is_reference(value.type):
        return ReferencePrinter(value)
    if member_names(value.type)[:3] == ["cls", "type_", "lineage_"]:
        return ClassPrinter(value)
    if is_array(value.type):
        return ArrayPrinter(value)
    return StringPrinter(value) if value.type.strip_typedefs().tag == "TrpString" else None


class Get(gdb.Function):
    """$trp_get(REFERENCE) gives a pointer to the reference's object, or a null one."""

    def invoke(self, reference):
        if not is_reference(reference.type):
            raise gdb.GdbError("$trp_get takes a reference")
        world = world_for(reference)
        if not world:
            raise gdb.GdbError("set $troupe_world to the reference's world, or an object in it")
        return gdb.Value(resolve(world, int(reference["handle"]))).cast(reference["type_"].type)


gdb.printing.register_pretty_printer(None, troupe, replace=True)
Get("trp_get")
