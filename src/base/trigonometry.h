/* Double versions of trp_sin and the like: the same on every platform, and right to about 15
 * digits. */
#ifndef TRP_BASE_TRIGONOMETRY_H
#define TRP_BASE_TRIGONOMETRY_H

double trp_sin_double(double angle);
double trp_cos_double(double angle);
double trp_atan2_double(double y, double x);
double trp_pow_double(double base, double exponent);

#endif
