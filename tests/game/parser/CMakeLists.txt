worldtree_test(parser worldtree::game)
