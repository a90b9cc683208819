add_compile_options(${sanitizer_options} $<$<STREQUAL:${FOOTHILL_SANITIZER},address>:-fsanitize=fuzzer-no-link>)

# Binaries are tied to the headers they were compiled against, so a hash of those names the binary interface.
file(GLOB_RECURSE public_headers CONFIGURE_DEPENDS "${CMAKE_SOURCE_DIR}/include/*")
set(release_source "${CMAKE_CURRENT_BINARY_DIR}/release.cpp")
add_custom_command(OUTPUT "${release_source}"
    COMMAND "${CMAKE_COMMAND}" "-DINCLUDE=${CMAKE_SOURCE_DIR}/include" "-DVERSION=${PROJECT_VERSION}"
            "-DOUTPUT=${release_source}" -P "${CMAKE_SOURCE_DIR}/cmake/build/WriteRelease.cmake"
    DEPENDS ${public_headers} "${CMAKE_SOURCE_DIR}/cmake/build/WriteRelease.cmake" "${CMAKE_SOURCE_DIR}/CMakeLists.txt"
    VERBATIM)

batch_sources(hot_sources 9 device high_level matmul check formula timing)
batch_sources(cold_sources 12 support chip profile opdef builder runtime project testing msopst fuse single_op graph)
set_source_files_properties(${cold_sources} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
# Highway includes these again for each instruction set, so they cannot share a batch.
file(GLOB simd_sources CONFIGURE_DEPENDS simd/*.cpp)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    # The generic tuning clears each instruction's structures with `rep stos`, which takes longer than a short call.
    # Many Xeons decode a jump anew each time if it crosses a 32-byte line, which costs short calls a tenth.
    set_source_files_properties(${hot_sources} ${simd_sources} PROPERTIES COMPILE_OPTIONS
        "-mtune=skylake;$<$<CXX_COMPILER_ID:GNU>:-Wa$<COMMA>-mbranches-within-32B-boundaries>")
endif()

# ThreadSanitizer cannot follow a function that starts on one stack and returns on another.
set_source_files_properties(device/stacks/fiber.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)

add_library(foothill SHARED device/stacks/fiber.cpp ${simd_sources} ${hot_sources} ${cold_sources} "${release_source}")
target_include_directories(foothill PUBLIC "${CMAKE_SOURCE_DIR}/include" "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_options(foothill PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
target_link_options(foothill PRIVATE -Wl,-Bsymbolic-functions -Wl,--no-undefined -Wl,-z,nodelete)
target_link_libraries(foothill
    PUBLIC fmt::fmt Threads::Threads
    PRIVATE Boost::context nlohmann_json::nlohmann_json PkgConfig::Highway PkgConfig::Libdw PkgConfig::Xxhash
            ${CMAKE_DL_LIBS} rt)
set_target_properties(foothill PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${FOOTHILL_TOOLKIT}/lib64")

# PyTorch brings its own protobuf and ONNX, which must not meet ours in one process, so this stays out of the library.
add_library(foothill_onnx STATIC onnx_file/read_model.cpp)
target_compile_options(foothill_onnx PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(foothill_onnx PRIVATE foothill onnx_proto)

batch_sources(cli_sources 32 cli)
add_executable(foothill_cli ${cli_sources})
target_compile_options(foothill_cli PRIVATE -O0)
target_link_libraries(foothill_cli PRIVATE foothill foothill_onnx CLI11::CLI11)
set_target_properties(foothill_cli PROPERTIES
    OUTPUT_NAME foothill
    RUNTIME_OUTPUT_DIRECTORY "${FOOTHILL_TOOLKIT}/bin")

batch_sources(dialect_sources 16 dialect)
add_executable(foothill_dialect ${dialect_sources})
target_link_libraries(foothill_dialect PRIVATE foothill ${CMAKE_DL_LIBS})
set_target_properties(foothill_dialect PROPERTIES
    OUTPUT_NAME foothill-dialect
    RUNTIME_OUTPUT_DIRECTORY "${FOOTHILL_TOOLKIT}/libexec")

foreach(program foothill_cli foothill_dialect)
    # RPATH, unlike RUNPATH, outranks LD_LIBRARY_PATH, which may name another toolkit.
    target_link_options(${program} PRIVATE -Wl,--disable-new-dtags)
    set_target_properties(${program} PROPERTIES BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "$ORIGIN/../lib64")
endforeach()
