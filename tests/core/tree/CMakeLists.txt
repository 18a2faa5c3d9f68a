worldtree_test(tree worldtree::storage rapidcheck)
