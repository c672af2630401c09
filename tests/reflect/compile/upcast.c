/* With -DPLAIN these are C casts, and must compile to the same instructions. */
#include <troupe/actor.h>

TrpObject *of_pointer(TrpScene *scene) {
#ifdef PLAIN
    return (TrpObject *)scene;
#else
    return trp_up(TrpObject, scene);
#endif
}

TrpHandle of_reference(TrpSceneRef scene) {
#ifdef PLAIN
    return scene.handle;
#else
    return trp_ref_as(TrpActor, scene).handle;
#endif
}

const TrpClass *of_class(TrpSceneClass scene) {
#ifdef PLAIN
    return scene.cls;
#else
    return trp_class_as(TrpActor, scene).cls;
#endif
}

/* A call that could also take a reference. */
bool in_a_call(TrpScene *self, TrpScene *parent) {
#ifdef PLAIN
    return trp_attach_((TrpActor *)self, (TrpActor *)parent, false);
#else
    return trp_attach(self, parent);
#endif
}
