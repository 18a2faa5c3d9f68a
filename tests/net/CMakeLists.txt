find_package(OpenSSL REQUIRED)

worldtree_test(net worldtree::net Boost::headers OpenSSL::SSL)
