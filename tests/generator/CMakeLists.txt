worldtree_test(generator worldtree::content)
