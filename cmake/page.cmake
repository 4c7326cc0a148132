# The library banyan_page: web/, bundled by Vite, as the table that src/http/page_files.h declares.
file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS web/src/*)
set(page_table ${CMAKE_BINARY_DIR}/page_files.cpp)
add_custom_command(
  OUTPUT ${page_table}
  COMMAND ${CMAKE_COMMAND} -Dweb=${CMAKE_SOURCE_DIR}/web -Dbundle=${CMAKE_BINARY_DIR}/page -Dtable=${page_table}
          -P ${CMAKE_SOURCE_DIR}/cmake/build_page.cmake
  DEPENDS ${page_sources} web/index.html web/vite.config.js web/package-lock.json cmake/build_page.cmake
  COMMENT "Bundling the page")
add_library(banyan_page STATIC ${page_table})
target_include_directories(banyan_page PRIVATE src)
set_target_properties(banyan_page PROPERTIES UNITY_BUILD OFF)
