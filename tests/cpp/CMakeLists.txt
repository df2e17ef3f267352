# The core and its tests, without R. SANITIZE takes a -fsanitize list.
cmake_minimum_required(VERSION 3.18)
project(ergodic_core C CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(SANITIZE "" CACHE STRING "Sanitizers to build with")
set(GOOGLETEST /usr/src/googletest CACHE PATH "The source of GoogleTest")
if(SANITIZE)
  add_compile_options(-g1 -fsanitize=${SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${SANITIZE})
endif()

find_package(Eigen3 REQUIRED NO_MODULE)
find_package(Threads REQUIRED)
# Built here, since it must share our standard library.
add_subdirectory(${GOOGLETEST} googletest EXCLUDE_FROM_ALL)

get_filename_component(SOURCE ${CMAKE_SOURCE_DIR}/../../src ABSOLUTE)
file(GLOB CORE CONFIGURE_DEPENDS ${SOURCE}/units/*.cpp)
list(FILTER CORE EXCLUDE REGEX "bindings.cpp$")
file(GLOB_RECURSE TESTS CONFIGURE_DEPENDS *_test.cpp)

add_executable(core_tests ${CORE} ${TESTS})
target_compile_options(core_tests PRIVATE -O1 -Wall -Wextra -Werror)
target_compile_definitions(core_tests PRIVATE _GLIBCXX_ASSERTIONS)
target_include_directories(core_tests PRIVATE ${SOURCE} ${CMAKE_SOURCE_DIR})
target_link_libraries(core_tests Eigen3::Eigen gtest_main Threads::Threads)
