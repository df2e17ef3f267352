destination: site

template:
  bootstrap: 5

figures:
  fig.asp: 0.95

articles:
  - title: Tasks
    navbar: ~
    contents:
      - ergodic
      - getting-data-in
      - rating-matrix
      - health-model
      - hidden-states
      - seasonal-rain
      - forecasts
      - assumptions
      - monitoring
      - comparing-chains
      - planning
      - large-data
  - title: Background
    navbar: Background
    contents: [theory, evidence]

reference:
  - title: Start here
    contents: [ergodic-package]
  - title: Chains and data
    contents:
      - markov_chain
      - varying_chain
      - higher_order_chain
      - continuous_chain
      - hidden_chain
      - chain_mixture
      - chain_power
      - trajectories
      - trajectories-collection
      - recording
      - transition_counts
      - state_names
      - simulate.ergodic_chain
      - starts_with("fit_chain")
      - logLik.ergodic_model
      - select_order
      - fit_hidden
      - hidden_states
      - prevalence
  - title: Files and databases
    contents:
      - starts_with("read_")
      - write_chain
      - count_file
      - transition_counts.DBIConnection
      - ergodic-clusters
  - title: Tests
    contents: [ends_with("_test"), identity_details, segment_tests, chain_monitor]
  - title: Planning a study
    contents: [identity_power, sample_size]
  - title: Distances
    contents:
      - chain_distance
      - bisimulation_distance
      - somcot
      - update.ergodic_somcot
      - sample_occupancy
      - distance_matrix
      - nearest_chain
      - lump_states
      - distance_methods
  - title: Forecasts and their uncertainty
    contents:
      - predict.ergodic_chain
      - passage_times
      - ergodic_curves
      - expected_reward
      - chain_interval
      - summary.ergodic_fit
      - lumping_methods
  - title: Properties of a chain
    contents:
      - summary.ergodic_chain
      - plot.ergodic_chain
      - stationary_distribution
      - mixing_time
      - spectral_gap
      - pseudo_spectral_gap
      - hitting_times
      - hitting_probabilities
      - kemeny_constant
      - entropy_rate
      - mobility_indices
      - implied_timescales
      - absorption_probabilities
      - communicating_classes
      - time_reversal
      - ergodic_estimate
  - title: Lower bounds
    contents:
      - rare_state_family
      - slow_mixing_family
      - ergodic_family
      - risk_bound
      - visit_count_law
      - half_cover_survival
  - title: Data sets
    contents: [alofi_rain, preproglucacon]
