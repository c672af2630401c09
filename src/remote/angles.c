#include "remote/angles.h"

#include <math.h>

static const double radians_in_a_degree = 3.14159265358979323846 / 180;

/* A float's noise would otherwise turn 30 degrees into 30.000002 at each edit. */
static double tidy_degrees(double radians) {
    return round(radians / radians_in_a_degree * 1e4) / 1e4;
}

TrpAngles trp_angles_of(TrpQuat rotation) {
    double x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    double norm = x * x + y * y + z * z + w * w;
    if (!isnormal(norm)) {
        return (TrpAngles){{0, 0, 0}};
    }
    double sine = 2 * (w * x - y * z) / norm;
    bool is_vertical = fabs(sine) >= 0.9999999;
    double pitch = asin(fmax(-1, fmin(1, sine)));
    double yaw = is_vertical ? atan2(2 * (w * y - x * z), norm - 2 * (y * y + z * z))
                             : atan2(2 * (w * y + x * z), norm - 2 * (x * x + y * y));
    double roll = is_vertical ? 0 : atan2(2 * (w * z + x * y), norm - 2 * (x * x + z * z));
    return (TrpAngles){{tidy_degrees(pitch), tidy_degrees(yaw), tidy_degrees(roll)}};
}

/* Adding zero turns -0 into 0. */
static float tidy_part(double part) {
    return (float)(round(part * 1e8) / 1e8) + 0.0f;
}

TrpQuat trp_angles_rotation(TrpAngles angles) {
    double s[3], c[3];
    for (size_t i = 0; i < 3; i++) {
        double half = fmod(angles.about[i], 720) * radians_in_a_degree / 2;
        s[i] = sin(half);
        c[i] = cos(half);
    }
    return (TrpQuat){tidy_part(s[0] * c[1] * c[2] + c[0] * s[1] * s[2]),
                     tidy_part(c[0] * s[1] * c[2] - s[0] * c[1] * s[2]),
                     tidy_part(c[0] * c[1] * s[2] - s[0] * s[1] * c[2]),
                     tidy_part(c[0] * c[1] * c[2] + s[0] * s[1] * s[2])};
}
