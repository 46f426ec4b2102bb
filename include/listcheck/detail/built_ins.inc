// The built-in operations, a row each: name, model, Growth, Gives, parameters, and the effect on the model.
//
// The parameters are those of built_ins.hpp, in the order in which an adapter gets them. The effect is an
// expression in the words of models/transition.hpp. LISTCHECK_TOO is for a name that an earlier model has too.

LISTCHECK_ROW(push_front,    lists, allocates,  node,      (list, value),                          insert_at(0))
LISTCHECK_ROW(push_back,     lists, allocates,  node,      (list, value),                          insert_at(length()))
LISTCHECK_ROW(insert_sorted, lists, allocates,  node,      (list, compared),                       insert_in_order())
LISTCHECK_ROW(insert_before, lists, allocates,  node,      (list, at_in_list, value),              insert_at(place_of(at())))
LISTCHECK_ROW(insert_after,  lists, allocates,  node,      (list, at_in_list, value),              insert_at(place_of(at()) + 1))
LISTCHECK_ROW(remove,        lists, frees_one,  same_node, (list, node_in_list),                   free_at(place_of(node())))
LISTCHECK_ROW(pop_front,     lists, frees_one,  node,      (list),                                 free_at(0))
LISTCHECK_ROW(pop_back,      lists, frees_one,  node,      (list),                                 free_at(length() - 1))
LISTCHECK_ROW(clear,         lists, frees_many, nothing,   (list),                                 free_all(list(), list() + 1))
LISTCHECK_ROW(move_front,    lists, rearranges, nothing,   (node_in_from, from, list),             move_to(0))
LISTCHECK_ROW(move_back,     lists, rearranges, nothing,   (node_in_from, from, list),             move_to(length()))
LISTCHECK_ROW(splice,        lists, rearranges, nothing,   (other_from, list),                     move_rest(0, length()))
LISTCHECK_ROW(find,          lists, looks,      node,      (list, compared),                       found(with_value()))
LISTCHECK_ROW(remove_if,     lists, frees_many, nothing,   (list, compared),                       free_equal(list(), list() + 1))
LISTCHECK_ROW(move_before,   lists, rearranges, nothing,   (node_in_from, from, list, at_in_list), move_to(place_of(at())))
LISTCHECK_ROW(move_after,    lists, rearranges, nothing,   (node_in_from, from, list, at_in_list), move_to(place_of(at()) + 1))
LISTCHECK_ROW(swap,          lists, rearranges, nothing,   (node_in_from, from, list, at_in_list), swap_nodes())
LISTCHECK_ROW(splice_front,  lists, rearranges, nothing,   (other_from, list),                     move_rest(0, 0))
LISTCHECK_ROW(splice_before, lists, rearranges, nothing,   (other_from, list, at_in_list),         move_rest(0, place_of(at())))
LISTCHECK_ROW(split,         lists, rearranges, nothing,   (node_in_from, other_from, list),       move_rest(place_of(node()), length()))
LISTCHECK_ROW(swap_lists,    lists, rearranges, nothing,   (other_from, list),                     swap_lists())
LISTCHECK_ROW(reverse,       lists, rearranges, nothing,   (list),                                 reorder([](auto& nodes) { std::reverse(nodes.begin(), nodes.end()); }))
LISTCHECK_ROW(sort,          lists, rearranges, nothing,   (list),                                 reorder([this](auto& nodes) { sort_by_value(nodes); }))
LISTCHECK_ROW(remove_after,  lists, frees_one,  node,      (list, at_in_list),                     free_at(place_of(at()) + 1))
LISTCHECK_ROW(set_value,     lists, rearranges, nothing,   (list, node_in_list, value),            set_value())
LISTCHECK_ROW(iterate,       lists, looks,      nodes,     (list),                                 visit_list())
LISTCHECK_ROW(nothing,       lists, looks,      nothing,   (),                                     any_answer())

LISTCHECK_ROW(alloc,         pool,  allocates,  node,      (),                                     insert_at(0))
LISTCHECK_ROW(free,          pool,  frees_one,  same_node, (node),                                 free_node(node()))
LISTCHECK_TOO(iterate,       pool,  looks,      nodes,     (),                                     visit_all())
LISTCHECK_TOO(nothing,       pool,  looks,      nothing,   (),                                     any_answer())

LISTCHECK_ROW(insert,        map,   allocates,  node,      (key, value),                           insert_anywhere())
LISTCHECK_TOO(find,          map,   looks,      node,      (key),                                  found(with_key()))
LISTCHECK_TOO(remove,        map,   frees_one,  node,      (key),                                  free_node(with_key()))
LISTCHECK_TOO(remove_if,     map,   frees_many, nothing,   (compared),                             free_equal(0, list_count()))
LISTCHECK_TOO(clear,         map,   frees_many, nothing,   (),                                     free_all(0, list_count()))
LISTCHECK_ROW(destroy,       map,   frees_one,  nothing,   (key),                                  destroying(free_node(with_key())))
LISTCHECK_TOO(iterate,       map,   looks,      nodes,     (),                                     visit_all())
LISTCHECK_TOO(nothing,       map,   looks,      nothing,   (),                                     any_answer())

#undef LISTCHECK_ROW
#undef LISTCHECK_TOO
