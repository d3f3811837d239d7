cmake_minimum_required(VERSION 3.16...3.25)

file(STRINGS Cargo.toml version_line REGEX "^version = " LIMIT_COUNT 1)
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(pcgm VERSION ${version} LANGUAGES C
  DESCRIPTION "(Probably) concave graph matching for graphs, point sets and meshes")

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

find_program(PCGM_CARGO cargo PATHS "$ENV{CARGO_HOME}/bin" "$ENV{HOME}/.cargo/bin")
if(NOT PCGM_CARGO)
  message(FATAL_ERROR "pcgm is built by cargo, which was not found. See https://rustup.rs")
endif()
get_filename_component(cargo_folder "${PCGM_CARGO}" DIRECTORY)
find_program(PCGM_RUSTC rustc HINTS "${cargo_folder}")
execute_process(COMMAND "${PCGM_RUSTC}" --print host-tuple
  OUTPUT_VARIABLE rust_host OUTPUT_STRIP_TRAILING_WHITESPACE)
include(cmake/pcgmRust.cmake)
set(PCGM_RUST_TARGET "" CACHE STRING "The Rust target, if not the one that suits the C compiler")
set(rust_target "${PCGM_RUST_TARGET}")
if(NOT rust_target)
  pcgm_rust_target("${rust_host}" rust_target)
endif()
message(STATUS "pcgm: the Rust target is ${rust_target}")
pcgm_system_libraries("${PCGM_RUSTC}" "${rust_target}" _pcgm_system_libraries)

set(default_target_dir "${PROJECT_BINARY_DIR}/cargo")
if(DEFINED ENV{CARGO_TARGET_DIR})
  get_filename_component(default_target_dir "$ENV{CARGO_TARGET_DIR}" ABSOLUTE)
endif()
set(PCGM_CARGO_TARGET_DIR "${default_target_dir}" CACHE PATH "Where cargo builds pcgm")
string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" is_top_level)
option(PCGM_INSTALL "Install pcgm's libraries, headers and package files" ${is_top_level})

# The build tree gets the same targets as an installed package, under the same file names.
set(_pcgm_includedir "${PROJECT_SOURCE_DIR}/include")
set(_pcgm_libdir "${PROJECT_BINARY_DIR}/lib")
set(_pcgm_bindir "${_pcgm_libdir}")
set(_pcgm_scope GLOBAL)
include(cmake/pcgmTargets.cmake)

set(built "${PCGM_CARGO_TARGET_DIR}/release")
set(for_target "")
if(NOT rust_target STREQUAL rust_host)
  set(built "${PCGM_CARGO_TARGET_DIR}/${rust_target}/release")
  set(for_target --target "${rust_target}")
  if(NOT rust_target MATCHES "msvc")
    list(APPEND for_target --config "target.${rust_target}.linker='${CMAKE_C_COMPILER}'")
  endif()
endif()
set(libraries "${_pcgm_libdir}/${_pcgm_static}")
set(copies "${built}/${_pcgm_static}")
if(WIN32)
  list(APPEND libraries "${_pcgm_libdir}/${_pcgm_link}")
  list(APPEND copies "${built}/${_pcgm_link}")
  set(cargo_shared "${_pcgm_shared}")
else()
  set(cargo_shared "${_pcgm_link}")
endif()
file(MAKE_DIRECTORY "${_pcgm_libdir}")
add_custom_target(pcgm_cargo ALL
  COMMAND "${PCGM_CARGO}" build --release --lib --locked --target-dir "${PCGM_CARGO_TARGET_DIR}"
    ${for_target}
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different ${copies} "${_pcgm_libdir}"
  COMMAND "${CMAKE_COMMAND}" -E copy_if_different
    "${built}/${cargo_shared}" "${_pcgm_libdir}/${_pcgm_shared}"
  BYPRODUCTS ${libraries} "${_pcgm_libdir}/${_pcgm_shared}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
  COMMENT "Building pcgm with cargo"
  USES_TERMINAL VERBATIM)
add_dependencies(pcgm::pcgm pcgm_cargo)
add_dependencies(pcgm::pcgm_static pcgm_cargo)

if(NOT PCGM_INSTALL)
  return()
endif()

install(DIRECTORY include/ TYPE INCLUDE)
install(FILES ${libraries} TYPE LIB)
install(FILES LICENSE-APACHE LICENSE-MIT DESTINATION "${CMAKE_INSTALL_DATADIR}/doc/pcgm")
if(WIN32)
  install(PROGRAMS "${_pcgm_libdir}/${_pcgm_shared}" TYPE BIN)
else()
  file(CREATE_LINK "${_pcgm_shared}" "${_pcgm_libdir}/${_pcgm_link}" SYMBOLIC)
  install(PROGRAMS "${_pcgm_libdir}/${_pcgm_shared}" "${_pcgm_libdir}/${_pcgm_link}" TYPE LIB)
endif()

set(config_dir "${CMAKE_INSTALL_LIBDIR}/cmake/pcgm")
configure_package_config_file(cmake/pcgmConfig.cmake.in pcgmConfig.cmake
  INSTALL_DESTINATION "${config_dir}"
  PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_BINDIR)
write_basic_package_version_file(pcgmConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/pcgmTargets.cmake "${PROJECT_BINARY_DIR}/pcgmConfig.cmake"
  "${PROJECT_BINARY_DIR}/pcgmConfigVersion.cmake" DESTINATION "${config_dir}")

# Relative paths keep pcgm.pc right under `cmake --install --prefix`.
file(RELATIVE_PATH pc_to_include
  "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(JOIN _pcgm_system_libraries " " pc_private)
configure_file(cmake/pcgm.pc.in pcgm.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/pcgm.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
