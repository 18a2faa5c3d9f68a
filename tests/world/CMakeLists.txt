worldtree_test(world worldtree::content)
