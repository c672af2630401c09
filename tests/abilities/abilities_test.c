#include "fixture.h"

int main(void) {
    return run_attribute_tests() + run_effect_tests() + run_model_tests() + run_ability_tests() +
           run_saving_tests() + run_project_tests();
}
