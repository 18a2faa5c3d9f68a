worldtree_test(game worldtree::game worldtree::storage)
