worldtree_test(circle worldtree::content worldtree::storage Boost::json)
