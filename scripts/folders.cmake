# add_folder(FOLDER [PER_MPI] [USES FOLDER...] [LINKS LIBRARY...]) makes the library a_b of a/b.
# It may use only folders added before it, so there is no cycle. It may include their headers and
# those of what they use, and no others: the target `includes` fails the build on any other.
# A PER_MPI folder is compiled elsewhere, once for each mpi.h, so its library holds no code.
function(add_folder folder)
  cmake_parse_arguments(arg PER_MPI "" "USES;LINKS" ${ARGN})
  set(visible ${folder})
  foreach(used IN LISTS arg_USES)
    get_property(below GLOBAL PROPERTY visible_from_${used})
    if(NOT below)
      message(FATAL_ERROR "${folder} uses ${used}, which is not below it")
    endif()
    list(APPEND visible ${below})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_property(GLOBAL PROPERTY visible_from_${folder} ${visible})
  set_property(GLOBAL APPEND_STRING PROPERTY folders "set(visible_from_${folder} ${visible})\n")

  string(REPLACE / _ name ${folder})
  list(TRANSFORM arg_USES REPLACE / _)
  if(arg_PER_MPI)
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE ${arg_USES} ${arg_LINKS})
  else()
    file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.c
         ${PROJECT_SOURCE_DIR}/${folder}/*.cpp)
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PUBLIC ${arg_USES} ${arg_LINKS})
  endif()
endfunction()

# Adds the target `includes` for all C under these folders. Call it after the last add_folder().
function(check_includes)
  list(TRANSFORM ARGN APPEND /*.[ch] OUTPUT_VARIABLE patterns)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE cpp_patterns)
  list(APPEND patterns ${cpp_patterns})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
  get_property(folders GLOBAL PROPERTY folders)
  set(declared ${PROJECT_BINARY_DIR}/declared_folders.cmake)
  file(CONFIGURE OUTPUT ${declared} CONTENT "${folders}set(roots ${ARGN})\nset(files ${files})\n")
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake)
  add_custom_command(OUTPUT includes.checked DEPENDS ${files} ${declared} ${script} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -D declared=${declared} -P ${script}
                     COMMAND ${CMAKE_COMMAND} -E touch ${PROJECT_BINARY_DIR}/includes.checked
                     WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  add_custom_target(includes ALL DEPENDS includes.checked)
endfunction()
