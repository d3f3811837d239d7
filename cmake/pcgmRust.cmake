# Chooses the Rust target that the C compiler can link, and asks rustc what else to link with it.

# Sets `result` to the target, or to `host` if that serves.
function(pcgm_rust_target host result)
  set(machine "${CMAKE_C_COMPILER_TARGET}")
  if(MSVC OR CMAKE_C_SIMULATE_ID STREQUAL "MSVC")
    string(TOLOWER "${CMAKE_C_COMPILER_ARCHITECTURE_ID}-windows-msvc" machine)
  elseif(APPLE AND CMAKE_OSX_ARCHITECTURES MATCHES ";")
    message(FATAL_ERROR "pcgm is built for one architecture at a time: join the libraries with lipo")
  elseif(APPLE AND CMAKE_OSX_ARCHITECTURES)
    set(machine "${CMAKE_OSX_ARCHITECTURES}-apple-darwin")
  elseif(NOT machine)
    execute_process(COMMAND "${CMAKE_C_COMPILER}" -dumpmachine
      OUTPUT_VARIABLE machine OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  endif()

  string(REGEX MATCH "^[^-]*" processor "${machine}")
  if(processor MATCHES "^(x86_64|x64|amd64|x86|i[3-6]86)$")
    set(processor x86_64)
    if(CMAKE_SIZEOF_VOID_P EQUAL 4)
      set(processor i686)
    endif()
  elseif(processor MATCHES "^(arm64|aarch64)$")
    set(processor aarch64)
  else()
    set(machine "")
  endif()

  if(machine MATCHES "msvc")
    set(target "${processor}-pc-windows-msvc")
  elseif(machine MATCHES "mingw|windows-gnu")
    set(target "${processor}-pc-windows-gnu")
  elseif(machine MATCHES "darwin|macos")
    set(target "${processor}-apple-darwin")
  elseif(machine MATCHES "linux-musl")
    set(target "${processor}-unknown-linux-musl")
  elseif(machine MATCHES "linux(-gnu)?$" AND NOT host MATCHES "^${processor}-.*-linux-gnu")
    set(target "${processor}-unknown-linux-gnu")
  elseif(CMAKE_CROSSCOMPILING AND NOT machine MATCHES "linux(-gnu)?$")
    message(FATAL_ERROR "Set PCGM_RUST_TARGET to the Rust target for ${CMAKE_C_COMPILER}")
  else()
    set(target "${host}")
  endif()
  set(${result} "${target}" PARENT_SCOPE)
endfunction()

# Sets `result` to the system libraries that Rust's static libraries need on `target`. pcgm adds
# none of its own, so an empty crate tells.
function(pcgm_system_libraries rustc target result)
  set(folder "${PROJECT_BINARY_DIR}/probe")
  file(WRITE "${folder}/empty.rs" "")
  execute_process(
    COMMAND "${rustc}" empty.rs --crate-type staticlib --target "${target}"
      --print native-static-libs=libraries.txt
    WORKING_DIRECTORY "${folder}" RESULT_VARIABLE failed ERROR_VARIABLE errors)
  if(failed)
    message(FATAL_ERROR "${CMAKE_C_COMPILER} needs the Rust target ${target}. Add it with\n"
      "  rustup target add ${target}\nor choose another with -DPCGM_RUST_TARGET.\n${errors}")
  endif()
  file(READ "${folder}/libraries.txt" line)
  file(REMOVE_RECURSE "${folder}")
  string(REGEX MATCHALL "-framework [^ \n]+|[^ \n]+" libraries "${line}")
  # The compiler adds its own runtime, static or shared as the project has chosen.
  list(FILTER libraries EXCLUDE REGEX "^/defaultlib:|^msvcrt|^-l(c|gcc_s|System)$")
  set(${result} "${libraries}" PARENT_SCOPE)
endfunction()
