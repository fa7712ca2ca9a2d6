find_path(BUDDY_INCLUDE_DIR bdd.h)
find_library(BUDDY_ARCHIVE libbdd.a)
if(NOT BUDDY_INCLUDE_DIR OR NOT BUDDY_ARCHIVE)
  message(FATAL_ERROR "The BDD library BuDDy was not found. On Debian it is in the package libbdd-dev.")
endif()
target_include_directories(hypersafe_core SYSTEM PRIVATE ${BUDDY_INCLUDE_DIR})
target_link_libraries(hypersafe_core PRIVATE ${BUDDY_ARCHIVE})
# engines/bdd/manager.cpp checks the budget from there.
target_link_options(hypersafe_core INTERFACE LINKER:--wrap=bdd_makenode,--wrap=imatrixDepends)
