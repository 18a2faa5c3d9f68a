worldtree_test(access worldtree::storage rapidcheck)
