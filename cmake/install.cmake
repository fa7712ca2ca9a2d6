include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/hypersafe)

install(TARGETS hypersafe)
install(TARGETS hypersafe_core EXPORT hypersafe_targets)
install(DIRECTORY include/hypersafe TYPE INCLUDE)
install(EXPORT hypersafe_targets NAMESPACE hypersafe:: FILE hypersafe-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(hypersafe-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES packaging/hypersafe-config.cmake ${PROJECT_BINARY_DIR}/hypersafe-config-version.cmake DESTINATION ${package_folder})

install(DIRECTORY models specs DESTINATION ${CMAKE_INSTALL_DATADIR}/hypersafe USE_SOURCE_PERMISSIONS)
install(DIRECTORY docs TYPE DOC)
install(FILES README.md CHANGELOG.md TYPE DOC)
install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES packaging/hypersafe.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME hypersafe)

add_custom_command(OUTPUT hypersafe.1 DEPENDS hypersafe cmake/man_page.cmake packaging/hypersafe.1.in VERBATIM
  COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:hypersafe> -DVERSION=${PROJECT_VERSION} -P ${PROJECT_SOURCE_DIR}/cmake/man_page.cmake)
add_custom_target(hypersafe_man_page ALL DEPENDS hypersafe.1)
install(FILES ${PROJECT_BINARY_DIR}/hypersafe.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The hypersafe developers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "Checks requirements that relate several runs of a system, such as noninterference,
on SMV models, AIGER and Verilog designs, and learned automata.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "graphviz, berkeley-abc")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "openmpi-bin, libboost-filesystem-dev, libgraphviz-dev, libboost-regex-dev, \
libbdd-dev, libcadical-dev, libfmt-dev, libsimdjson-dev, libtbb-dev, libz3-dev, nlohmann-json3-dev")
include(CPack)
