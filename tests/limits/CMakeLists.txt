worldtree_test(limits worldtree::game worldtree::storage)
