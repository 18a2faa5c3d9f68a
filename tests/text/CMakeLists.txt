worldtree_test(text worldtree::content)
