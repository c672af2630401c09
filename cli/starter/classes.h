#ifndef CLASSES_H
#define CLASSES_H

#include <troupe/troupe.h>

bool register_classes(TrpRegistry *registry);

#endif
