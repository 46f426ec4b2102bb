unsigned common_counter;
