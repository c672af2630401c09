/* All of Troupe that a game uses. docs/ has the manual. */
#ifndef TROUPE_H
#define TROUPE_H

/* Before an error in a macro, gcc lists the includes that led to its header. These come first, each
 * after what it needs, to keep that list short. */
/* clang-format off */
#include <troupe/language.h>
#include <troupe/macros.h>
#include <troupe/base.h>
#include <troupe/arguments.h>
#include <troupe/signatures.h>
#include <troupe/object.h>
#include <troupe/reflect.h>
#include <troupe/define.h>
#include <troupe/actor.h>
#include <troupe/world.h>
/* clang-format on */

#include <troupe/actor_tags.h>
#include <troupe/canvas.h>
#include <troupe/collision.h>
#include <troupe/curve.h>
#include <troupe/definition.h>
#include <troupe/events.h>
#include <troupe/extension.h>
#include <troupe/gameplay.h>
#include <troupe/graph.h>
#include <troupe/graph_document.h>
#include <troupe/input.h>
#include <troupe/library.h>
#include <troupe/map.h>
#include <troupe/model.h>
#include <troupe/module.h>
#include <troupe/pack.h>
#include <troupe/project.h>
#include <troupe/query.h>
#include <troupe/reload.h>
#include <troupe/rotation.h>
#include <troupe/save.h>
#include <troupe/scene_path.h>
#include <troupe/scenes.h>
#include <troupe/shape_kind.h>
#include <troupe/snapshot.h>
#include <troupe/stream.h>
#include <troupe/system.h>
#include <troupe/tiled.h>
#include <troupe/time_scale.h>
#include <troupe/travel.h>
#include <troupe/wait.h>

#endif
