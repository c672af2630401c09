#include "party.h"

int main(void) {
    return run_value_tests() + run_change_tests() + run_session_tests() + run_call_tests() +
           run_order_tests() + run_view_tests() + run_tree_tests() + run_player_tests() +
           run_notice_tests() + run_trait_tests() + run_node_tests() + run_hostile_tests() +
           run_random_tests();
}
