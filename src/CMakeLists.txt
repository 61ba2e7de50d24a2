pliant_folder(base PRIVATE muparser::muparser)
pliant_folder(material PUBLIC pliant_base PRIVATE xsimd)
pliant_folder(geometry PUBLIC pliant_base PRIVATE nanoflann::nanoflann)
pliant_folder(parallel PUBLIC pliant_geometry MPI::MPI_CXX PkgConfig::SLEPC PkgConfig::PETSC
  PRIVATE ${CMAKE_DL_LIBS})
pliant_folder(io
  PUBLIC pliant_parallel
  PRIVATE parallel_hdf5 FastFloat::fast_float GIF::GIF JPEG::JPEG PNG::PNG ZLIB::ZLIB
          PkgConfig::ZSTD nlohmann_json::nlohmann_json OpenSSL::Crypto)
pliant_folder(algebra PUBLIC pliant_parallel PRIVATE pliant_material)
pliant_folder(space PUBLIC pliant_algebra pliant_material)
pliant_folder(energy PUBLIC pliant_space)
pliant_folder(contact PUBLIC pliant_space)
pliant_folder(solve PUBLIC pliant_algebra)
pliant_folder(case PUBLIC pliant_material PRIVATE pliant_io tomlplusplus::tomlplusplus)
pliant_folder(scene PUBLIC pliant_case pliant_contact pliant_energy pliant_io pliant_solve)
pliant_folder(analysis PUBLIC pliant_scene nlohmann_json::nlohmann_json)

# A new commit recompiles one small file.
set(commit_header "${CMAKE_CURRENT_BINARY_DIR}/commit/pliant_commit.h")
add_custom_target(pliant_commit
  COMMAND "${CMAKE_COMMAND}" "-DSOURCE=${PROJECT_SOURCE_DIR}" "-DHEADER=${commit_header}"
          -P "${PROJECT_SOURCE_DIR}/cmake/commit.cmake"
  BYPRODUCTS "${commit_header}" VERBATIM)
add_dependencies(pliant_base pliant_commit)
set_source_files_properties(base/commit.cpp
  PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/commit" SKIP_UNITY_BUILD_INCLUSION ON)

if(VTK_FOUND)
  target_link_libraries(pliant_io PRIVATE VTK::CommonCore VTK::CommonDataModel VTK::IOCore VTK::IOXML)
else()
  set_source_files_properties(io/mesh/vtu_arrays.cpp io/mesh/vtu_reader.cpp io/vtu_writer.cpp
    PROPERTIES HEADER_FILE_ONLY ON)
  target_compile_definitions(pliant_io PRIVATE PLIANT_WITHOUT_VTK)
endif()

# -O3 unrolls the loops over dimensions. The files for AVX are chosen at run time.
set_source_files_properties(material/stages_baseline.cpp material/stages_avx2.cpp
  PROPERTIES COMPILE_OPTIONS -O3)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(material/stages_avx2.cpp
    PROPERTIES COMPILE_OPTIONS "-O3;-mavx2;-mfma;-mtune=skylake-avx512;-ffp-contract=fast")
  set_source_files_properties(material/stages_avx512.cpp
    PROPERTIES COMPILE_OPTIONS "-O3;-mavx512f;-mfma;-ffp-contract=fast;-Wno-uninitialized;-Wno-maybe-uninitialized")
endif()
set_source_files_properties(space/lagrange.cpp PROPERTIES COMPILE_OPTIONS -O3)
set_source_files_properties(space/thin/thin_kinematics.cpp PROPERTIES COMPILE_OPTIONS -O3)
set_source_files_properties(algebra/node_matrix.cpp algebra/multigrid/smoother.cpp
  algebra/multigrid/multigrid.cpp algebra/multigrid/galerkin.cpp
  PROPERTIES COMPILE_OPTIONS "-O2;-fpeel-loops;-fopenmp-simd")
set_source_files_properties(algebra/fronts/front_factor.cpp PROPERTIES COMPILE_OPTIONS -fopenmp-simd)
