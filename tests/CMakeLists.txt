find_package(GTest REQUIRED)
include(GoogleTest)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(hypersafe_test_support STATIC ${support_sources})
target_include_directories(hypersafe_test_support PUBLIC . ../src)
target_compile_definitions(hypersafe_test_support PUBLIC
  HYPERSAFE_PROGRAM="$<TARGET_FILE:hypersafe>" HYPERSAFE_SOURCE="${PROJECT_SOURCE_DIR}")
target_compile_options(hypersafe_test_support PRIVATE -O1)
target_link_libraries(hypersafe_test_support PUBLIC hypersafe_core fmt::fmt nlohmann_json::nlohmann_json GTest::gmock)
group_by_folder(hypersafe_test_support)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(hypersafe_tests ${test_sources})
add_dependencies(hypersafe_tests hypersafe)
# Optimising the test bodies takes longer than it saves.
target_compile_options(hypersafe_tests PRIVATE -O0)
target_link_libraries(hypersafe_tests PRIVATE hypersafe_test_support GTest::gtest_main)
group_by_folder(hypersafe_tests)
gtest_discover_tests(hypersafe_tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 900)

add_executable(hypersafe_translate EXCLUDE_FROM_ALL spot/translate.cpp)
target_link_libraries(hypersafe_translate PRIVATE hypersafe_test_support)

add_executable(hypersafe_cosimulate EXCLUDE_FROM_ALL cosimulation/cosimulate.cpp)
target_link_libraries(hypersafe_cosimulate PRIVATE hypersafe_test_support Boost::regex)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
add_test(NAME Page.WorksInChromium COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/page/page_test.py $<TARGET_FILE:hypersafe>)

# ThreadSanitizer cannot be combined with the others.
if(NOT HYPERSAFE_SANITIZE)
  add_executable(hypersafe_store_tests store/store_test.cpp
    ../src/search/key_layout.cpp ../src/search/ranking.cpp ../src/search/stores.cpp
    ../src/search/tile_table.cpp ../src/search/visited_set.cpp ../src/base/budget.cpp ../src/base/cores.cpp
    ../src/platform/linux/cgroup.cpp ../src/platform/linux/memory.cpp ../src/base/pages.cpp ../src/base/shared_tables.cpp)
  set_target_properties(hypersafe_store_tests PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  target_include_directories(hypersafe_store_tests PRIVATE ../include ../src)
  target_compile_options(hypersafe_store_tests PRIVATE -O1 -fsanitize=thread)
  target_link_options(hypersafe_store_tests PRIVATE -fsanitize=thread)
  target_link_libraries(hypersafe_store_tests PRIVATE GTest::gtest_main)
  # GCC 12's ThreadSanitizer cannot start under the address randomisation of newer kernels.
  add_test(NAME Store.UnderThreadSanitizer COMMAND setarch -R $<TARGET_FILE:hypersafe_store_tests>)
endif()

if(HYPERSAFE_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_executable(hypersafe_fuzz fuzz/fuzz_readers.cpp fuzz/mutate_tree.cpp)
  target_include_directories(hypersafe_fuzz PRIVATE ../src)
  target_link_libraries(hypersafe_fuzz PRIVATE hypersafe_core nlohmann_json::nlohmann_json)
  target_link_options(hypersafe_fuzz PRIVATE -fsanitize=fuzzer)
  target_compile_options(hypersafe_core PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp
    -fsanitize-coverage-allowlist=${CMAKE_CURRENT_SOURCE_DIR}/fuzz/readers.allowlist)
  foreach(reader smv aiger dot peer_models spec peer_specs saved tree)
    add_test(NAME Fuzz.${reader} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run $<TARGET_FILE:hypersafe_fuzz> ${reader} -seed=1 -runs=3000)
  endforeach()
  set_tests_properties(Fuzz.tree PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped:")
endif()

if(NOT HYPERSAFE_SANITIZE)
  add_test(NAME Package.WorksOutsideTheCheckout COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/run ${PROJECT_BINARY_DIR})
endif()
