# "Export contacts" queries the contacts of one country, and writes them to a file.
project: ../exports/Contacts.json

cases:
  the query picks the contacts in Norway:
    given:
      salesforce:  # An org in memory runs the query, filter and all.
        records:
          Contact:
            - {Name: Ann, Email: Ann@Example.com, MailingCountry: Norway}
            - {Name: Bo, Email: bo@example.com, MailingCountry: Sweden}
    run: Export contacts
    expect:
      files:
        Temporary Storage:
          Norway/contacts.csv: |
            name,email
            Ann,ann@example.com

  no file is written when Salesforce is down:
    given:
      mocks:
        Query contacts: {fails: Service unavailable}
    run: Export contacts
    expect:
      status: Error
      files: {}
