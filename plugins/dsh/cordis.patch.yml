# The defaults are in lib/config.js, since a user's patch replaces `config` whole.
- insert:
    - id: plainview
      name: dsh-plainview
      config: {}
