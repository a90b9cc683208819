find_package(GTest REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)
include(GoogleTest)
add_custom_target(tests)

function(add_tests name)
    batch_sources(test_sources 8 ${ARGN})
    add_executable(${name} EXCLUDE_FROM_ALL ${test_sources})
    target_include_directories(${name} PRIVATE "${CMAKE_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
    target_compile_definitions(${name} PRIVATE "FOOTHILL_SOURCE=\"${CMAKE_SOURCE_DIR}\"")
    target_compile_options(${name} PRIVATE -O0 -g0)
    target_link_libraries(${name} PRIVATE foothill GTest::gmock_main ${RAPIDCHECK} nlohmann_json::nlohmann_json)
    target_link_options(${name} PRIVATE -Wl,--disable-new-dtags)
    add_dependencies(tests ${name})
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)
endfunction()

add_tests(simd_tests simd)
add_tests(unit_tests support chip formula opdef project runtime testing fuse graph single_op)
add_tests(workflow_tests workflow)
add_tests(fuzz_tests fuzz)
target_link_libraries(fuzz_tests PRIVATE foothill_onnx)
# It links only in the preset `address`. The others have it for the linter.
add_executable(fuzzer EXCLUDE_FROM_ALL fuzz/parsers.cpp fuzz/guided/fuzzer.cpp)
target_include_directories(fuzzer PRIVATE "${CMAKE_SOURCE_DIR}")
target_compile_definitions(fuzzer PRIVATE "FOOTHILL_SOURCE=\"${CMAKE_SOURCE_DIR}\"")
target_link_libraries(fuzzer PRIVATE foothill foothill_onnx nlohmann_json::nlohmann_json -fsanitize=fuzzer)

# These hold kernels for the 910B, so they need the builder's flags for exact call sites.
add_tests(device_tests device matmul check timing)
target_compile_definitions(device_tests PRIVATE FOOTHILL_ARCHITECTURE=2)
target_compile_options(device_tests PRIVATE -g -fno-optimize-sibling-calls -fno-finite-loops -fwrapv
    $<IF:$<CXX_COMPILER_ID:GNU>,-Wno-volatile,-Wno-deprecated-volatile>)

add_tests(high_level_tests high_level)
foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS)
    set_property(TARGET high_level_tests PROPERTY ${property} "$<TARGET_PROPERTY:device_tests,${property}>")
endforeach()

# The examples of docs/checks.md are compiled from the page itself.
set(checks_page "${CMAKE_SOURCE_DIR}/docs/checks.md")
set(extractor "${CMAKE_CURRENT_SOURCE_DIR}/catalogue/extract_examples.awk")
add_custom_command(OUTPUT page_examples.cpp
    COMMAND awk -f "${extractor}" "${checks_page}" > page_examples.cpp
    DEPENDS "${extractor}" "${checks_page}"
    VERBATIM)
add_tests(catalogue_tests catalogue)
target_sources(catalogue_tests PRIVATE page_examples.cpp)
foreach(property COMPILE_DEFINITIONS COMPILE_OPTIONS)
    set_property(TARGET catalogue_tests PROPERTY ${property} "$<TARGET_PROPERTY:device_tests,${property}>")
endforeach()
target_compile_options(catalogue_tests PRIVATE -Wno-unused-but-set-variable)

# The Python is the one that scripts/setup_python.sh installs. Tests that share a bridge or a package share a process.
function(add_python_tests name)
    list(JOIN ARGN " " files)
    add_test(NAME ${name} WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/python"
        COMMAND bash -c "source \"$0/set_env.sh\" && LD_PRELOAD=$PRELOAD \"$1\" -B -m pytest -q -p no:cacheprovider ${files}"
                "${FOOTHILL_TOOLKIT}" "${CMAKE_SOURCE_DIR}/build/python/bin/python")
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "FOOTHILL_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cache;XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}/data"
        COST 1000 TIMEOUT 1500)
endfunction()

add_python_tests(Python --ignore=graphs)
add_python_tests(Graphs graphs)
if(FOOTHILL_SANITIZER)
    # The bridge loads the library into Python, which leaves much allocated when it exits.
    set_property(TEST Python APPEND PROPERTY ENVIRONMENT "PRELOAD=${sanitizer_library}" LSAN_OPTIONS=detect_leaks=0)
    set_tests_properties(Python Graphs PROPERTIES TIMEOUT 3600)
endif()
