/* A rotation as the page shows it: degrees about X, Y and Z, applied as yaw, pitch and then roll.
 */
#ifndef TRP_REMOTE_ANGLES_H
#define TRP_REMOTE_ANGLES_H

#include <troupe/math.h>

typedef struct TrpAngles {
    double about[3];
} TrpAngles;

/* The pitch is within 90 degrees of level. Straight up or down, the roll is 0. */
TrpAngles trp_angles_of(TrpQuat rotation);
TrpQuat trp_angles_rotation(TrpAngles angles);

#endif
