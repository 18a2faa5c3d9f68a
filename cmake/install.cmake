include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/worldtree)

# Each layer has its own targets file, so that using one needs none of the others' dependencies.
foreach(layer IN ITEMS core storage content game net)
  if(TARGET worldtree_${layer})
    install(TARGETS worldtree_${layer} EXPORT worldtree-${layer}
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(EXPORT worldtree-${layer} NAMESPACE worldtree:: DESTINATION ${package_directory})
  endif()
endforeach()
if(TARGET worldtree_program)
  install(TARGETS worldtree_program)
endif()
install(DIRECTORY include/worldtree TYPE INCLUDE)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(DIRECTORY docs/ TYPE DOC OPTIONAL)

write_basic_package_version_file(worldtree-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/worldtree-config.cmake ${PROJECT_BINARY_DIR}/worldtree-config-version.cmake
        DESTINATION ${package_directory})

# The libraries are static, so the pkg-config file lists every built layer with its dependencies.
set(pc_requires_core fmt)
set(pc_requires_storage sqlite3)
set(pc_requires_content "yaml-0.1 icu-uc icu-i18n")
set(pc_requires_game lua5.4-c++)
set(pc_requires_net "openssl libsodium libtelnet")
foreach(layer IN ITEMS net game content storage core)
  if(TARGET worldtree_${layer})
    string(APPEND pc_libraries " -lworldtree_${layer}")
    string(APPEND pc_requires " ${pc_requires_${layer}}")
  endif()
endforeach()
file(RELATIVE_PATH pc_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
configure_file(cmake/worldtree.pc.in worldtree.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/worldtree.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The worldtree authors")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
      "The worldtree program, and the static libraries, headers and CMake package.")
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  # The program depends on the shared libraries that it was linked with. Linking a game against
  # the static libraries requires the development packages too. Those are only suggested: apt installs
  # recommended packages, and would remove a conflicting Boost of the user's to do so.
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(boost ${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR})
  string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS libboost${boost}-dev libboost-json${boost}-dev
         libfmt-dev libsqlite3-dev libsqlitecpp-dev libyaml-dev liblua5.4-dev libicu-dev
         libsodium-dev libssl-dev libtelnet-dev pkgconf)
  include(CPack)
endif()
