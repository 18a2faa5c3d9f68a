# A separate executable, because it replaces the global allocation functions.
worldtree_test(allocation worldtree_test_files)
