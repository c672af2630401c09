/* All of Troupe that a game uses. docs/ has the manual. */
#ifndef TROUPE_H
#define TROUPE_H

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
#include <troupe/world.h>

#endif
